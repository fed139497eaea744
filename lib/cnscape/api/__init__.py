"""One function for each analysis: typed inputs and parameters in, one typed result out."""
