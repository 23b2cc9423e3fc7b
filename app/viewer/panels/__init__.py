"""The parts of the window. Each draws itself and takes the mouse."""
