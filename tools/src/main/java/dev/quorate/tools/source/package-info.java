/** Reads metadata and its log from a live quorum or a directory, and changes neither. */
@NullMarked
package dev.quorate.tools.source;

import org.jspecify.annotations.NullMarked;
