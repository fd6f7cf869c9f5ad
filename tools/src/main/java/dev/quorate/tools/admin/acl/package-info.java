/** The {@code acls} command. */
@NullMarked
package dev.quorate.tools.admin.acl;

import org.jspecify.annotations.NullMarked;
