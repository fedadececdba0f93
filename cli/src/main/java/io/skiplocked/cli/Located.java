package io.skiplocked.cli;

/** A statement, and the line of its file on which it starts. */
record Located(int line, String sql) {}
