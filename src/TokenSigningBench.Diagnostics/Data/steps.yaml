# The steps of a login, by server. A path is matched by its end, in any case, and * stands for part or all of one word.
# A ^ ties it to the root. The longest match counts.
# A GET of a path that takes a password or a code is the page that asks for it.
#
# "success" says what a 200 means at a step that checks something:
#   redirect  the form has come back, so it is a refusal;
#   pages     it is a refusal or the next page, and only a message or the counts tell which;
#   either    it is a success, unless the same route also redirects;
#   hidden    the result is in the body, which no evidence shows.

- server: OpenID Connect, as IdentityServer, Duende and OpenIddict name it
  source: IdentityServerConstants.cs and the templates of DuendeSoftware/products; OpenIddict's samples; RFC 8628
  steps:
    - { kind: metadata, paths: [/.well-known/openid-configuration, /.well-known/openid-configuration/jwks, /.well-known/jwks] }
    - { kind: push, paths: [/connect/par, /connect/deviceauthorization] }
    - { kind: authorize, paths: [/connect/authorize, /oauth/authorize, /oauth2/authorize] }
    - { kind: provider, paths: [/ExternalLogin/Challenge, /External/Challenge, /connect/challenge] }
    - { kind: action, paths: [/ExternalLogin/Callback, /External/Callback] }
    - { kind: action, paths: [/consent, /consent/index, ^/device, ^/device/index, /connect/verify] }
    - { kind: callback, paths: [/connect/authorize/callback] }
    - { kind: token, paths: [/connect/token, /connect/mtls/token, /oauth/token, /oauth2/token] }
    - { kind: error-page, method: GET, paths: [/home/error] }
    - { kind: service, paths: [/connect/userinfo, /connect/introspect, /connect/endsession, /connect/logout] }

- server: ASP.NET Core Identity, in its pages, the Blazor template and MapIdentityApi
  source: Microsoft.AspNetCore.Identity.UI 10 and the SDK's templates
  steps:
    - { kind: password, success: redirect, paths: [/Account/Login, /Account/Login/Index] }
    - { kind: second-factor, success: redirect, paths: [/LoginWith2fa, /LoginWithRecoveryCode] }
    - { kind: passkey, paths: [/PasskeyRequestOptions] }
    - { kind: provider, method: POST, paths: [/Account/ExternalLogin, /PerformExternalLogin] }
    - { kind: action, method: GET, paths: [/Account/ExternalLogin, /ExternalLoginCallback] }

- server: The remote handlers of ASP.NET Core and OpenIddict's client
  source: Their default CallbackPath
  steps:
    - { kind: provider-return, paths: [/signin-oidc, /signin-google, /signin-microsoft, /signin-facebook, /signin-twitter] }
    - { kind: provider-return, paths: [/signin-apple, /signin-github, /signin-wsfed, /signin-*, /callback/login/*] }

- server: Keycloak
  source: Seen on Keycloak 26.7.3, but for post-broker-login
  steps:
    - { kind: metadata, paths: [/protocol/openid-connect/certs] }
    - { kind: push, paths: [/protocol/openid-connect/ext/par/request, /protocol/openid-connect/auth/device] }
    - { kind: authorize, paths: [/protocol/openid-connect/auth] }
    - { kind: password, success: pages, paths: [/login-actions/authenticate] }
    - { kind: provider, paths: [/broker/*/login] }
    - { kind: provider-return, paths: [/broker/*/endpoint] }
    - kind: action
      paths:
        - /login-actions/required-action
        - /login-actions/consent
        - /login-actions/first-broker-login
        - /login-actions/post-broker-login
        - /broker/after-first-broker-login
    - { kind: token, paths: [/protocol/openid-connect/token] }
    - kind: service
      paths: [/protocol/openid-connect/userinfo, /protocol/openid-connect/token/introspect, /protocol/openid-connect/logout]

- server: ABP
  source: AccountController.cs of abpframework/abp
  steps:
    - { kind: password, success: hidden, method: POST, paths: [/api/account/login] }

- server: Orchard Core
  source: UserOptions.cs of OrchardCMS/OrchardCore
  steps:
    - { kind: second-factor, success: either, paths: [/LoginWithTwoFactorAuthentication] }

- server: Umbraco
  source: BackOfficeController and Paths.cs of Umbraco 18
  steps:
    - { kind: second-factor, success: either, paths: [/back-office/verify-2fa] }
    - { kind: authorize, paths: [/back-office/authorize, /security/member/authorize] }
    - { kind: token, paths: [/back-office/token, /security/member/token] }

- server: Any application
  source: The usual names
  steps:
    - { kind: password, success: either, paths: [/login, /login/index, /log-in, /logon, /log-on, /signin, /sign-in, /sign_in] }
    - { kind: second-factor, success: either, paths: [/2fa, /mfa, /two-factor, /totp] }
