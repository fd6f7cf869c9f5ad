/** Reads a live quorum's metadata log as an anonymous observer, which changes nothing on the cluster. */
@NullMarked
package dev.quorate.tools.source;

import org.jspecify.annotations.NullMarked;
