"""The additive model: logistic regression in which each column’s line may bend into a curve."""
