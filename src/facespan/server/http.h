#pragma once

// For this module's sources: between httplib's requests and responses and the routes' own.

#define CPPHTTPLIB_OPENSSL_SUPPORT
// Its own 5 makes clients that connect at once wait a second.
#define CPPHTTPLIB_LISTEN_BACKLOG 512

#include <httplib.h>

#include "facespan/server/routes.h"

namespace facespan::server {

// The policy of the app's pages goes with every reply that has none of its own.
void send(httplib::Response& response, Reply reply);
void refuse(httplib::Response& response, int status, const std::string& cause);

// So that a client which is still sending gets to see the answer.
void discard_body(const httplib::Request& http, const httplib::ContentReader& reader);

// Ends this process's connections on `port` whose clients take no more bytes.
void cut_paused_downloads(int port);

// With its body, if there is a reader for one. Throws InputError if that is malformed.
Request request_of(const httplib::Request& http, const httplib::ContentReader* reader);

}  // namespace facespan::server
