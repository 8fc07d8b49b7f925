"""The full model as it is served: graph, topic and availability, over the live facts."""
