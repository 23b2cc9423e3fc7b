from animat.cfs.holland.classifiers import ORIGINS  # noqa: F401

NOBODY = 0
