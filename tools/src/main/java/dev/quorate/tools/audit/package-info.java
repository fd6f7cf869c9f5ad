/** Says what changed in the metadata, when, and at whose request. */
@NullMarked
package dev.quorate.tools.audit;

import org.jspecify.annotations.NullMarked;
