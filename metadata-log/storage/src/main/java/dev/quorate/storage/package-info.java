/** The metadata log on disk, in Kafka's formats. */
@NullMarked
package dev.quorate.storage;

import org.jspecify.annotations.NullMarked;
