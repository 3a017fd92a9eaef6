//! Words and sets of words that tell states apart.
