package dev.quorate.tools.source;

import dev.quorate.storage.RecordBatch;
import java.util.List;

/** A log's batches in order, with no gap. */
public interface LogFeed {
    /** Where the log ends now. */
    long endOffset();

    /** The next batches. A live log waits for at least one; any other returns none at its end. */
    List<RecordBatch> next();
}
