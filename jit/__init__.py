"""Compiled state, the random stream and portable arithmetic. All use of Numba is in this folder."""
