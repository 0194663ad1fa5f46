package dev.tally.exec.aggregate;

import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;

/// Consumes rows or partial states, each with a key and one value per accumulator.
interface PartialStateConsumer {
    void accept(BytesVector keys, Vector[] values, SelectionVector rows);
}
