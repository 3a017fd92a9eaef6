//! Running, unfolding, slicing and testing extended machines.
