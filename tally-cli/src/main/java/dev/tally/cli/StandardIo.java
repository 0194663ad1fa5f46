package dev.tally.cli;

import java.io.InputStream;
import java.io.OutputStream;

/// The command's standard streams, and which of them are terminals.
record StandardIo(InputStream in, OutputStream out, OutputStream err, TerminalInfo terminal) {}
