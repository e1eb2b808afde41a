"""Many proteins at once, each in a worker process, on one machine or a cluster."""
