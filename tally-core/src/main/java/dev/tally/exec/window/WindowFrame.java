package dev.tally.exec.window;

import dev.tally.sql.WindowCall;
import java.io.Serializable;

/// The rows from `startOffset` to `endOffset`, inclusive and relative to the current row, within its partition.
///
/// @param includesPeers whether the frame extends to the last row that ties with the current one, as SQL's
/// default does
public record WindowFrame(long startOffset, long endOffset, boolean includesPeers) implements Serializable {

    public static final WindowFrame DEFAULT = new WindowFrame(-WindowCall.UNBOUNDED, 0, true);

    /// The index of the first row. It never decreases from one row to the next.
    long getStart(WindowPosition position) {
        return Math.clamp(position.row + startOffset, position.partitionStart, position.partitionEnd);
    }

    /// The index after the last row. It never decreases, and is not less than [#getStart].
    long getEnd(WindowPosition position) {
        return includesPeers
                ? position.peerEnd
                : Math.clamp(position.row + endOffset + 1, getStart(position), position.partitionEnd);
    }
}
