"""All that Animat knows of its earlier formats. It is applied on reading, so no other part needs it."""
