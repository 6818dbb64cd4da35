"""How `learned` judges positions and moves: features, two small networks, and the choice."""
