"""The hidden suite of `gda`: Gaussian discriminant analysis with a shared covariance."""
