/** Creates and deletes ACLs, in the log or through an Authorizer plug-in. */
@NullMarked
package dev.quorate.controller.acl;

import org.jspecify.annotations.NullMarked;
