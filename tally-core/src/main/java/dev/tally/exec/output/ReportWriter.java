package dev.tally.exec.output;

import dev.tally.Result;
import dev.tally.filesystem.IoErrors;
import java.io.IOException;
import java.io.OutputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/// Writes `--report`. Counters are written first and streamed, because they may not fit in memory.
public final class ReportWriter {
    private final String displayName;
    private final JsonGenerator json;
    private boolean inGroup;

    /// @param out closed by [#finish]
    public ReportWriter(String displayName, OutputStream out) {
        this.displayName = displayName;
        json = new JsonFactory().createGenerator(ObjectWriteContext.empty(), out);
        json.writeStartObject().writeObjectPropertyStart("counters");
    }

    public void startGroup(String groupName) {
        runWrite(() -> {
            endGroup();
            json.writeObjectPropertyStart(groupName);
            inGroup = true;
        });
    }

    private void endGroup() {
        if (inGroup) {
            json.writeEndObject();
        }
    }

    public void writeCount(String value, long count) {
        runWrite(() -> json.writeNumberProperty(value, count));
    }

    public void finish(Result result) {
        runWrite(() -> {
            endGroup();
            json.writeEndObject().writeObjectPropertyStart("rows");
            json.writeNumberProperty("read", result.rowsRead())
                    .writeNumberProperty("skipped", result.rowsSkipped())
                    .writeNumberProperty("written", result.rowsWritten());
            json.writeEndObject().writeArrayPropertyStart("notices");
            result.notices().forEach(json::writeString);
            json.writeEndArray().writeEndObject().writeRaw('\n');
            json.close();
        });
    }

    private void runWrite(Runnable action) {
        try {
            action.run();
        } catch (JacksonException e) {
            throw IoErrors.createWriteError(
                    displayName, e.getCause() instanceof IOException cause ? cause : new IOException(e));
        }
    }
}
