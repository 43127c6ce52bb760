/**
 * The HTTP server that every role shares. Roles add {@link io.o2lake.http.Routes}; handlers start on Netty's event
 * loops and must not block there.
 */
package io.o2lake.http;
