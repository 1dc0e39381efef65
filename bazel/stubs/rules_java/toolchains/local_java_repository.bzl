"""Stands in for rules_java: nothing here is written in Java."""

def local_java_repository(**_kwargs):
    pass
