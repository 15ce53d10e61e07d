"""An invented class, for the demo and the benchmarks."""
