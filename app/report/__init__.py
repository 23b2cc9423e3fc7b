"""A run or a sweep as one self-contained HTML page."""
