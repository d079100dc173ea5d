"""What a pipeline gave its model, batch by batch: making, reading and comparing recordings."""
