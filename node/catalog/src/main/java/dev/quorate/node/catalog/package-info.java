/** What controller and broker both know, and the reads that both answer from an image. */
@NullMarked
package dev.quorate.node.catalog;

import org.jspecify.annotations.NullMarked;
