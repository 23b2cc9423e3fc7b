"""A run under the viewer's control: going on, going back and changing it. Nothing here draws."""
