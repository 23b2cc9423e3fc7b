"""Wilson's XCS: rules judged by the accuracy of their predictions."""
