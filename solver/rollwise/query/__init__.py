"""Every question that rollwise answers: text in, frozen typed answers out."""
