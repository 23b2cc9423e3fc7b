"""The processes that `runner` hands runs to, on this machine or on a cluster, and what is sent to them."""
