using Microsoft.AspNetCore.Identity.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore;

namespace IdentityApp;

public sealed class ShopDbContext(DbContextOptions<ShopDbContext> options) : IdentityDbContext(options);
