//! Reads the Pact source of a workspace, for the tools and the command line.
