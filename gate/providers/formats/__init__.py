"""Wire formats. A format is a module here, named as `api` names it, whose `FORMAT` is a `WireFormat`."""
