/** The features that a cluster can finalize, and the levels that this build supports. */
@NullMarked
package dev.quorate.node.catalog.feature;

import org.jspecify.annotations.NullMarked;
