/** The web page, whose sources are in the resources under {@code page}. */
package io.o2lake.gateway.page;
