"""An encoder tuned on the examples, whose probabilities are mixed with those of the embedded interpreter."""
