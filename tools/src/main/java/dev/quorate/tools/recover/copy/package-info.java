/** The copies of the metadata that outlived a quorum: controllers' and brokers' directories, and backups. */
@NullMarked
package dev.quorate.tools.recover.copy;

import org.jspecify.annotations.NullMarked;
