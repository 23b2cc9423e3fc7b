"""The ground of an arena: rooms, map files, and obstacles scattered over them."""
