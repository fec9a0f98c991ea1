"""Work stored under content keys: `store/<rule>/<readable name>-<key>/`."""
