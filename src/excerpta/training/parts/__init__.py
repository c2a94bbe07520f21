"""The parts from which a recipe assembles the network."""
