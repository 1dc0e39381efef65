"""Stands in for rules_java: nothing here is written in Java."""

JDK_BUILD_TEMPLATE = ""
