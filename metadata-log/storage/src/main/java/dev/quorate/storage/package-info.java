/**
 * The metadata log on disk, in Kafka's formats. A node enters through {@code StorageDirectory}, a tool through {@code
 * ReadOnlyDirectory} or {@code DirectoryFormatter}.
 *
 * <ul>
 *   <li>Files: {@code Disk} and {@code DiskFile} are the file system, and {@code Layout} names what is in a directory.
 *   <li>Batches: {@code RecordBatch}, {@code BatchBuilder}, {@code BatchScanner} and {@code ControlCodec}.
 *   <li>The running log: {@code MetadataLog} appends to a {@code TailCache}, and {@code LogWriter} moves that to the
 *       {@code Segments} and raises the {@code DurableMark}. {@code Retention} and {@code Scrubber} tend the files.
 *   <li>Snapshots: {@code Snapshots}, {@code SnapshotWriter}, {@code SnapshotReader} and {@code SnapshotReceiver}.
 *   <li>The epoch and the vote: {@code StateFiles} writes them, and {@code StoredState} reads them at a start.
 *   <li>A start: {@code DirectoryContents} decides whether anything acknowledged is lost, and {@code Recovery} acts.
 * </ul>
 */
@NullMarked
package dev.quorate.storage;

import org.jspecify.annotations.NullMarked;
