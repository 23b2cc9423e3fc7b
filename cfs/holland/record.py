from animat.cfs.holland.records.record import HollandRecord, Match  # noqa: F401
