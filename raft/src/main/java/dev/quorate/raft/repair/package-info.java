/** Keeps a voter whose disk has lost something from doing harm, and brings it back. */
@NullMarked
package dev.quorate.raft.repair;

import org.jspecify.annotations.NullMarked;
