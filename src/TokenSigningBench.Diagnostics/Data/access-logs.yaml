# The layouts of access logs. The first that matches a line counts.
# A pattern has the groups "time", "method", "path" and "status", and may have "user". The request's time is one of:
#   seconds, ms   in that unit;
#   decimals      seconds. Of several with no label, the largest is the whole request's, as the others are its parts;
#   whole         a number with no unit, which Apache writes in microseconds and Keycloak in milliseconds.
# "stampsStart" says that the line has the time at which the request began, and not that at which it ended.
# COMMON stands for the Common Log Format up to the status.

- name: nginx, with a labelled time
  source: ngx_http_log_module, $request_time
  pattern: 'COMMON .*?\b(?:rt|request_time)[=:] ?"?(?<seconds>[0-9]+\.[0-9]+)'
  sample: '192.0.2.1 - - [02/Mar/2026:08:00:02 +0000] "POST /login HTTP/1.1" 302 0 rt=2.500 uct="0.001"'

- name: nginx and ingress-nginx
  source: ngx_http_log_module; ingress-nginx's log format
  pattern: 'COMMON(?: (?:"?\[?(?<decimals>[0-9]{1,5}\.[0-9]{3})[\]",]?(?= |$)|(?>"[^"]*"|[^ ]*)))+(?(decimals)|(?!))'
  sample: '192.0.2.1 - - [02/Mar/2026:08:00:02 +0000] "POST /login HTTP/1.1" 302 0 "-" "Agent 1.000" 0.001 2.500 2.499'

- name: Traefik
  source: Its documentation, "Access logs"
  stampsStart: true
  pattern: 'COMMON .* (?<ms>[0-9]+)ms$'
  sample: '192.0.2.1 - - [02/Mar/2026:08:00:00 +0000] "POST /login HTTP/1.1" 302 0 "-" "-" 7 "login@docker" "http://10.0.0.2" 2500ms'

- name: Keycloak, Apache and Tomcat, with %D at the end
  source: Quarkus's and Apache's log patterns
  pattern: 'COMMON (?:[0-9]+|-)(?: "[^"]*")* (?<whole>[0-9]+)$'
  sample: '192.0.2.1 - - [02/Mar/2026:08:00:02 +0000] "POST /login HTTP/1.1" 302 - 2500000'

- name: The common and combined formats, which have no time
  source: Apache's mod_log_config
  pattern: 'COMMON'
  sample: '192.0.2.1 - - [02/Mar/2026:08:00:02 +0000] "POST /login HTTP/1.1" 302 0 "-" "Agent"'

- name: Envoy and Istio
  source: Envoy's default format string
  stampsStart: true
  pattern: '^\[(?<time>[^]]{8,40})\] "REQUEST" (?<status>[0-9]{1,3}) .*? [0-9]+ [0-9]+ (?<ms>[0-9]+) (?:[0-9]+|-)(?: "|$)'
  sample: '[2026-03-02T08:00:00.310Z] "POST /login HTTP/2" 302 - 154 90 2500 2100 "10.0.0.1" "curl" "-" "login" "10.0.2.1:80"'

- name: AWS's load balancers
  source: Elastic Load Balancing, "Access log entries". The time is that of the target
  pattern: '^(?:\w+ )?(?<time>[0-9-]{10}T\S+) \S+ \S+ \S+ \S+ (?:(?<seconds>[0-9.]+)|-1) \S+ (?<status>[0-9]{3}) \S+ \S+ \S+ "REQUEST"'
  sample: 'https 2026-03-02T08:00:02.186641Z app/login/1 192.0.2.1:4 10.0.0.1:80 0.000 2.500 0.000 302 302 34 366 "POST https://a:443/login HTTP/1.1" "Agent"'

- name: HAProxy
  source: Its manual, "HTTP log format"
  stampsStart: true
  pattern: '\[(?<time>[0-9]{2}/\w{3}/[^]]+)\] \S+ \S+ (?:-?[0-9]+/){4}\+?(?<ms>[0-9]+) (?<status>-1|[0-9]{3}) .*"REQUEST"'
  sample: '192.0.2.1:4 [02/Mar/2026:08:00:00.655] web~ login/a 0/0/1/2499/2500 302 275 - - ---- 1/1/1/1/0 0/0 "POST /login HTTP/1.1"'
