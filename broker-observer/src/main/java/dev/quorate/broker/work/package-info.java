/** Where the work on a client's request runs, and what its failure costs. */
@NullMarked
package dev.quorate.broker.work;

import org.jspecify.annotations.NullMarked;
