// detour_peer: measures Recast and Detour, so that wayfold can be compared with them.
//
// Build (Debian: apt-get install librecast-dev):
//   g++ -O2 -std=c++17 -isystem /usr/include/recastnavigation detour_peer.cpp -o detour_peer
//       -lRecast -lDetour -lDetourCrowd -lDetourTileCache
//
// Commands. All run on one thread, and all times are that thread's CPU time.
//   bake   LEVEL.obj OUT.nav    bakes; prints JSON: bake_ms, bytes, polygons, tiles
//   pairs  LEVEL.nav N          prints N random pairs of points on the mesh, even by area
//   routes LEVEL.nav PAIRS      prints a JSON line for each pair: status, length, us, points;
//                               then one of totals: found, mean_us, p99_us
//   edit   LEVEL.obj PAIRS      puts a box on the first point of each pair; prints JSON: the mean
//                               rebake_us of its tiles from triangles, and cache_us by DetourTileCache
//   crowd  LEVEL.nav PAIRS      walks an agent for each pair at 30 Hz; prints JSON: step_ms,
//                               arrived, half_arrived_s, all_arrived_s, worst_overlap (metres),
//                               stragglers (where those who never arrived are at the end)
//   polys  LEVEL.nav            prints a line for each polygon: x y z of each corner
//
// PAIRS has a line "x y z x y z" for each start and goal. Y is up. Lengths are metres.
// A status is found, unreachable, out_of_nodes, too_long or off_mesh.
//
// Options, written "--name value" after the files, with their defaults:
//   bake, edit   --radius 0.4  --height 1.8  --climb 0.4  --slope 45 (degrees)
//                --cell radius/2  --cell-height cell/2
//                --tile 0 (cells along a tile's side; 0 is one solo mesh, and for edit 48)
//   edit         --box 1 (the side of the box, which is 2 m tall)
//   pairs        --seed 1
//   routes       --rounds 3 (each pair's best counts)  --nodes 65535 (the most that Detour allows)
//                --snap 2  --crossings 0 (1 adds a point at each polygon edge, to follow the ground)
//   crowd        --speed 1.4  --acceleration 8  --limit 300 (seconds)  --separation 0 (its weight)
//                --arrive 0.5 (an agent has arrived once it has been this near its goal)
//                --leave 0 (1 removes each agent as it arrives)
//                --range 12*radius (how far it looks for neighbours; Detour weighs only the first 32
//                that it comes on, so a dense crowd overlaps less with a shorter range)

#include <DetourCrowd.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <DetourTileCache.h>
#include <DetourTileCacheBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fstream>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <sstream>
#include <string>
#include <vector>

namespace {

// ---- Small things ----

using Point = std::array<float, 3>;
using Bytes = std::vector<unsigned char>;
template <class T> using Owned = std::unique_ptr<T, void (*)(T*)>;
struct Pair { Point from, to; };

void require(bool holds, const std::string& otherwise) {
    if (holds) return;
    std::fprintf(stderr, "detour_peer: %s\n", otherwise.c_str());
    std::exit(2);
}

double cpu_us() {
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

float distance(const float* a, const float* b) { return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]); }

// Each option is taken once, so that those left over are misspelt or misplaced.
struct Options {
    std::map<std::string, float> given;
    float take(const std::string& name, float otherwise) {
        auto entry = given.extract("--" + name);
        return entry ? entry.mapped() : otherwise;
    }
    void finish() const {
        for (auto& entry : given) require(false, "this command has no option " + entry.first);
    }
};

// ---- Files ----

struct Level {
    std::vector<float> vertices;
    std::vector<int> triangles;
    Point low, high;
};

// Faces are split into fans, so they must be convex. Floors must face up.
Level read_obj(const std::string& path) {
    std::ifstream file(path);
    require(bool(file), "cannot read " + path);
    Level level;
    for (std::string line; std::getline(file, line);) {
        std::istringstream words(line);
        std::string word;
        words >> word;
        if (word == "v") {
            Point p;
            require(bool(words >> p[0] >> p[1] >> p[2]), "bad vertex: " + line);
            level.vertices.insert(level.vertices.end(), p.begin(), p.end());
        } else if (word == "f") {
            const int count = int(level.vertices.size() / 3);
            std::vector<int> face;
            while (words >> word) {
                const int index = std::atoi(word.c_str());
                face.push_back(index < 0 ? count + index : index - 1);
                require(face.back() >= 0 && face.back() < count, "bad face: " + line);
            }
            for (size_t i = 2; i < face.size(); i++)
                level.triangles.insert(level.triangles.end(), {face[0], face[i - 1], face[i]});
        }
    }
    require(!level.triangles.empty(), path + " has no faces");
    rcCalcBounds(level.vertices.data(), int(level.vertices.size() / 3), level.low.data(), level.high.data());
    return level;
}

std::vector<Pair> read_pairs(const std::string& path) {
    std::ifstream file(path);
    std::vector<Pair> pairs;
    for (Pair p; file >> p.from[0] >> p.from[1] >> p.from[2] >> p.to[0] >> p.to[1] >> p.to[2];) pairs.push_back(p);
    require(file.eof() && !pairs.empty(), "cannot read pairs from " + path);
    return pairs;
}

// A .nav file is dtNavMeshParams, and then each tile's size and bytes, as they lie in memory.
void write_nav(const std::string& path, const dtNavMeshParams& params, const std::vector<Bytes>& tiles) {
    std::ofstream file(path, std::ios::binary);
    file.write(reinterpret_cast<const char*>(&params), sizeof params);
    for (const Bytes& tile : tiles) {
        const int size = int(tile.size());
        file.write(reinterpret_cast<const char*>(&size), sizeof size);
        file.write(reinterpret_cast<const char*>(tile.data()), size);
    }
    require(bool(file.flush()), "cannot write " + path);
}

Owned<dtNavMesh> empty_mesh(const dtNavMeshParams& params) {
    Owned<dtNavMesh> mesh(dtAllocNavMesh(), dtFreeNavMesh);
    require(dtStatusSucceed(mesh->init(&params)), "too many tiles and polygons for 32-bit references; change --tile");
    return mesh;
}

void add_tile(dtNavMesh& mesh, const Bytes& tile) {
    if (tile.empty()) return;
    auto* copy = static_cast<unsigned char*>(dtAlloc(tile.size(), DT_ALLOC_PERM));
    std::memcpy(copy, tile.data(), tile.size());
    require(dtStatusSucceed(mesh.addTile(copy, int(tile.size()), DT_TILE_FREE_DATA, 0, nullptr)), "a tile was refused");
}

Owned<dtNavMesh> read_nav(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    dtNavMeshParams params;
    require(bool(file.read(reinterpret_cast<char*>(&params), sizeof params)), "cannot read " + path);
    auto mesh = empty_mesh(params);
    for (int size; file.read(reinterpret_cast<char*>(&size), sizeof size);) {
        Bytes tile(std::max(size, 0));
        require(size > 0 && file.read(reinterpret_cast<char*>(tile.data()), size), path + " is damaged");
        add_tile(*mesh, tile);
    }
    return mesh;
}

// ---- Baking ----

struct Settings {
    float radius, height, climb, slope, cell, cell_height;
    int tile;
    Settings(Options& options, int default_tile)
        : radius(options.take("radius", 0.4f)), height(options.take("height", 1.8f)),
          climb(options.take("climb", 0.4f)), slope(options.take("slope", 45)),
          cell(options.take("cell", radius / 2)), cell_height(options.take("cell-height", cell / 2)),
          tile(int(options.take("tile", default_tile))) {
        require(cell > 0 && cell_height > 0 && tile >= 0, "--cell and --cell-height must be over 0, --tile at least 0");
    }
};

// The usual values, in cells.
constexpr int MIN_REGION = 8 * 8, MERGE_REGION = 20 * 20;
constexpr float EDGE_ERROR = 1.3f, DETAIL_SPACING = 6, DETAIL_ERROR = 1;
constexpr float LONGEST_EDGE_M = 12;

class Baker {
public:
    const Level& level;
    const Settings s;
    const int radius, height, climb, border;  // in cells
    int width, depth;                         // of a tile, in cells
    int columns, rows;                        // of tiles

    Baker(const Level& level, const Settings& s)
        : level(level), s(s), radius(int(std::ceil(s.radius / s.cell - 1e-3f))),
          height(int(std::ceil(s.height / s.cell_height - 1e-3f))), climb(int(s.climb / s.cell_height + 1e-3f)),
          border(s.tile ? radius + 3 : 0) {
        require((level.high[1] - level.low[1]) / s.cell_height < RC_SPAN_MAX_HEIGHT, "too tall for --cell-height");
        int across, along;
        rcCalcGridSize(level.low.data(), level.high.data(), s.cell, &across, &along);
        require(across > 0 && along > 0, "the level is smaller than a cell");
        width = s.tile ? s.tile : across, depth = s.tile ? s.tile : along;
        columns = (across + width - 1) / width, rows = (along + depth - 1) / depth;
        buckets.resize(size_t(columns) * rows);
        for (size_t t = 0; t < level.triangles.size(); t += 3) {
            Point low = level.high, high = level.low;
            for (int i = 0; i < 3; i++) {
                rcVmin(low.data(), &level.vertices[3 * level.triangles[t + i]]);
                rcVmax(high.data(), &level.vertices[3 * level.triangles[t + i]]);
            }
            each_tile(low, high, border * s.cell, [&](int x, int z) {
                auto& bucket = buckets[z * columns + x];
                bucket.insert(bucket.end(), &level.triangles[t], &level.triangles[t] + 3);
            });
        }
    }

    template <class Visit> void each_tile(Point low, Point high, float margin, Visit visit) const {
        auto column = [&](float x) { return std::clamp(int((x - level.low[0]) / (width * s.cell)), 0, columns - 1); };
        auto row = [&](float z) { return std::clamp(int((z - level.low[2]) / (depth * s.cell)), 0, rows - 1); };
        for (int z = row(low[2] - margin); z <= row(high[2] + margin); z++)
            for (int x = column(low[0] - margin); x <= column(high[0] + margin); x++) visit(x, z);
    }

    dtNavMeshParams mesh_params(int tiles, int polygons) const {
        return {{level.low[0], level.low[1], level.low[2]}, width * s.cell, depth * s.cell, tiles, polygons};
    }

    // The walkable voxels of a tile, less those in `box` (its low and high corners), less the radius.
    Owned<rcCompactHeightfield> voxels(int x, int z, const Pair* box = nullptr) {
        Point low = level.low, high = level.high;
        low[0] += (x * width - border) * s.cell, high[0] = low[0] + (width + 2 * border) * s.cell;
        low[2] += (z * depth - border) * s.cell, high[2] = low[2] + (depth + 2 * border) * s.cell;
        const auto& triangles = buckets[z * columns + x];
        const int count = int(triangles.size() / 3), vertices = int(level.vertices.size() / 3);
        Bytes areas(count, RC_NULL_AREA);
        rcMarkWalkableTriangles(&log, s.slope, level.vertices.data(), vertices, triangles.data(), count, areas.data());

        Owned<rcHeightfield> solid(rcAllocHeightfield(), rcFreeHeightField);
        Owned<rcCompactHeightfield> open(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
        require(rcCreateHeightfield(&log, *solid, width + 2 * border, depth + 2 * border, low.data(), high.data(),
                                    s.cell, s.cell_height) &&
                    rcRasterizeTriangles(&log, level.vertices.data(), vertices, triangles.data(), areas.data(), count,
                                         *solid, climb),
                "rasterizing failed");
        rcFilterLowHangingWalkableObstacles(&log, climb, *solid);
        rcFilterLedgeSpans(&log, height, climb, *solid);
        rcFilterWalkableLowHeightSpans(&log, height, *solid);
        require(rcBuildCompactHeightfield(&log, height, climb, *solid, *open), "compacting failed");
        if (box) rcMarkBoxArea(&log, box->from.data(), box->to.data(), RC_NULL_AREA, *open);
        require(rcErodeWalkableArea(&log, radius, *open), "eroding failed");
        return open;
    }

    // A finished tile, by watershed regions and with its detail mesh. It is empty if nothing is walkable.
    Bytes tile(int x, int z, const Pair* box = nullptr) {
        auto open = voxels(x, z, box);
        Owned<rcContourSet> outlines(rcAllocContourSet(), rcFreeContourSet);
        Owned<rcPolyMesh> mesh(rcAllocPolyMesh(), rcFreePolyMesh);
        Owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
        require(rcBuildDistanceField(&log, *open) && rcBuildRegions(&log, *open, border, MIN_REGION, MERGE_REGION) &&
                    rcBuildContours(&log, *open, EDGE_ERROR, int(LONGEST_EDGE_M / s.cell), *outlines),
                "finding regions failed; try --tile");
        if (outlines->nconts == 0) return {};
        require(rcBuildPolyMesh(&log, *outlines, DT_VERTS_PER_POLYGON, *mesh) &&
                    rcBuildPolyMeshDetail(&log, *mesh, *open, DETAIL_SPACING * s.cell, DETAIL_ERROR * s.cell_height, *detail),
                "making polygons failed; try --tile");
        if (mesh->npolys == 0) return {};
        std::fill_n(mesh->flags, mesh->npolys, 1);

        dtNavMeshCreateParams p{};
        p.verts = mesh->verts, p.vertCount = mesh->nverts;
        p.polys = mesh->polys, p.polyCount = mesh->npolys, p.nvp = mesh->nvp;
        p.polyFlags = mesh->flags, p.polyAreas = mesh->areas;
        p.detailMeshes = detail->meshes;
        p.detailVerts = detail->verts, p.detailVertsCount = detail->nverts;
        p.detailTris = detail->tris, p.detailTriCount = detail->ntris;
        p.walkableRadius = s.radius, p.walkableHeight = s.height, p.walkableClimb = s.climb;
        p.tileX = x, p.tileY = z, p.cs = s.cell, p.ch = s.cell_height, p.buildBvTree = true;
        rcVcopy(p.bmin, mesh->bmin), rcVcopy(p.bmax, mesh->bmax);
        unsigned char* data;
        int size;
        require(dtCreateNavMeshData(&p, &data, &size), "packing a tile failed; try --tile");
        Bytes bytes(data, data + size);
        dtFree(data);
        return bytes;
    }

    // Gives `cache` the layers of a tile.
    void cache_tile(int x, int z, dtTileCache& cache) {
        Owned<rcHeightfieldLayerSet> set(rcAllocHeightfieldLayerSet(), rcFreeHeightfieldLayerSet);
        require(rcBuildHeightfieldLayers(&log, *voxels(x, z), border, height, *set), "finding layers failed");
        for (int i = 0; i < set->nlayers; i++) {
            const rcHeightfieldLayer& layer = set->layers[i];
            dtTileCacheLayerHeader h{};
            h.magic = DT_TILECACHE_MAGIC, h.version = DT_TILECACHE_VERSION, h.tx = x, h.ty = z, h.tlayer = i;
            h.width = layer.width, h.height = layer.height, h.hmin = layer.hmin, h.hmax = layer.hmax;
            h.minx = layer.minx, h.maxx = layer.maxx, h.miny = layer.miny, h.maxy = layer.maxy;
            rcVcopy(h.bmin, layer.bmin), rcVcopy(h.bmax, layer.bmax);
            unsigned char* data;
            int size;
            require(dtStatusSucceed(dtBuildTileCacheLayer(cache.getCompressor(), &h, layer.heights, layer.areas,
                                                          layer.cons, &data, &size)) &&
                        dtStatusSucceed(cache.addTile(data, size, DT_COMPRESSEDTILE_FREE_DATA, nullptr)),
                    "caching a layer failed");
        }
    }

private:
    rcContext log{false};
    std::vector<std::vector<int>> buckets;  // the triangles that touch each tile
};

void bake(const std::string& obj, const std::string& out, Options& options) {
    const Settings settings(options, 0);
    options.finish();
    const Level level = read_obj(obj);

    const double start = cpu_us();
    Baker baker(level, settings);
    std::vector<Bytes> tiles;
    size_t bytes = 0;
    int polygons = 0, most = 0;
    for (int z = 0; z < baker.rows; z++)
        for (int x = 0; x < baker.columns; x++) {
            Bytes tile = baker.tile(x, z);
            if (tile.empty()) continue;
            const int count = reinterpret_cast<const dtMeshHeader*>(tile.data())->polyCount;
            polygons += count, most = std::max(most, count), bytes += tile.size() + sizeof(dtMeshTile);
            tiles.push_back(std::move(tile));
        }
    require(!tiles.empty(), "nothing is walkable");
    const dtNavMeshParams params = baker.mesh_params(int(tiles.size()), most);
    auto mesh = empty_mesh(params);
    for (const Bytes& tile : tiles) add_tile(*mesh, tile);
    const double ms = (cpu_us() - start) / 1e3;

    write_nav(out, params, tiles);
    std::printf("{\"bake_ms\": %.1f, \"bytes\": %zu, \"polygons\": %d, \"tiles\": %zu}\n", ms, bytes, polygons, tiles.size());
}

// ---- Obstacles ----

// Layers are stored as they are, which is the tile cache's best case for time.
struct NoCompression : dtTileCacheCompressor {
    int maxCompressedSize(int size) override { return size; }
    dtStatus compress(const unsigned char* from, int size, unsigned char* to, int, int* written) override {
        std::memcpy(to, from, *written = size);
        return DT_SUCCESS;
    }
    dtStatus decompress(const unsigned char* from, int size, unsigned char* to, int room, int* written) override {
        return compress(from, size, to, room, written);
    }
};

struct AllWalkable : dtTileCacheMeshProcess {
    void process(dtNavMeshCreateParams* p, unsigned char*, unsigned short* flags) override {
        std::fill_n(flags, p->polyCount, 1);
    }
};

// Only the tiles round each box are baked, so this is quick on a level of any size.
void edit(const std::string& obj, const std::string& pairs_path, Options& options) {
    const Settings s(options, 48);
    const float half = options.take("box", 1) / 2;
    options.finish();
    require(s.tile > 0 && s.tile < 256, "--tile must be from 1 to 255");
    const Level level = read_obj(obj);
    const auto pairs = read_pairs(pairs_path);
    Baker baker(level, s);
    constexpr int TILES = 1024, POLYGONS = 4096;
    const dtTileCacheParams params{{level.low[0], level.low[1], level.low[2]}, s.cell, s.cell_height, s.tile, s.tile,
                                   s.height, s.radius, s.climb, EDGE_ERROR, TILES, 4};
    double rebake_us = 0, cache_us = 0;
    for (const Pair& pair : pairs) {
        auto box_of = [p = pair.from](float r) { return Pair{{p[0] - r, p[1] - 0.5f, p[2] - r}, {p[0] + r, p[1] + 2, p[2] + r}}; };
        const Pair box = box_of(half), grown = box_of(half + s.radius);  // the cache does not add the radius
        auto baked = empty_mesh(baker.mesh_params(TILES, POLYGONS)), cached = empty_mesh(baker.mesh_params(TILES, POLYGONS));
        dtTileCacheAlloc allocator;
        NoCompression compressor;
        AllWalkable flags;
        dtTileCache cache;
        require(dtStatusSucceed(cache.init(&params, &allocator, &compressor, &flags)), "the tile cache failed");
        baker.each_tile(grown.from, grown.to, s.tile * s.cell, [&](int x, int z) {
            add_tile(*baked, baker.tile(x, z));
            baker.cache_tile(x, z, cache);
            cache.buildNavMeshTilesAt(x, z, cached.get());
        });

        double start = cpu_us();
        baker.each_tile(grown.from, grown.to, 0, [&](int x, int z) {
            baked->removeTile(baked->getTileRefAt(x, z, 0), nullptr, nullptr);
            add_tile(*baked, baker.tile(x, z, &box));
        });
        rebake_us += cpu_us() - start;

        start = cpu_us();
        cache.addBoxObstacle(grown.from.data(), grown.to.data(), nullptr);
        for (bool done = false; !done;)
            require(dtStatusSucceed(cache.update(0, cached.get(), &done)), "the tile cache failed to build a tile");
        cache_us += cpu_us() - start;
    }
    std::printf("{\"rebake_us\": %.1f, \"cache_us\": %.1f}\n", rebake_us / pairs.size(), cache_us / pairs.size());
}

// ---- Points and routes ----

Owned<dtNavMeshQuery> query_of(const dtNavMesh& mesh, int nodes) {
    Owned<dtNavMeshQuery> query(dtAllocNavMeshQuery(), dtFreeNavMeshQuery);
    require(nodes >= 4 && dtStatusSucceed(query->init(&mesh, nodes)), "--nodes must be from 4 to 65535");
    return query;
}

template <class Visit> void each_polygon(const dtNavMesh& mesh, Visit visit) {
    for (int t = 0; t < mesh.getMaxTiles(); t++) {
        const dtMeshTile* tile = mesh.getTile(t);
        for (int p = 0; tile->header && p < tile->header->polyCount; p++) {
            std::vector<const float*> corners;
            for (int i = 0; i < tile->polys[p].vertCount; i++) corners.push_back(tile->verts + 3 * tile->polys[p].verts[i]);
            visit(mesh.getPolyRefBase(tile) | dtPolyRef(p), corners);
        }
    }
}

void polys(const dtNavMesh& mesh) {
    each_polygon(mesh, [](dtPolyRef, const std::vector<const float*>& corners) {
        for (const float* c : corners) std::printf("%.3f %.3f %.3f ", c[0], c[1], c[2]);
        std::puts("");
    });
}

// Detour's findRandomPoint picks tiles evenly, whatever their area, so it is not used.
void pairs(const dtNavMesh& mesh, int count, Options& options) {
    std::mt19937 random(unsigned(options.take("seed", 1)));
    options.finish();
    auto unit = [&] { return random() / 4294967296.0; };
    struct Triangle { dtPolyRef polygon; const float *a, *b, *c; };
    std::vector<Triangle> triangles;
    std::vector<double> area_so_far;
    double area = 0;
    each_polygon(mesh, [&](dtPolyRef polygon, const std::vector<const float*>& corners) {
        for (size_t i = 2; i < corners.size(); i++) {
            const float *a = corners[0], *b = corners[i - 1], *c = corners[i];
            triangles.push_back({polygon, a, b, c});
            area_so_far.push_back(area += std::abs((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])));
        }
    });
    auto query = query_of(mesh, 16);
    for (int n = 0; n < 2 * count; n++) {
        const auto chosen = std::lower_bound(area_so_far.begin(), area_so_far.end(), unit() * area);
        const Triangle& t = triangles[chosen - area_so_far.begin()];
        double u = unit(), v = unit();
        if (u + v > 1) u = 1 - u, v = 1 - v;
        Point flat, p;
        for (int i = 0; i < 3; i++) flat[i] = t.a[i] + u * (t.b[i] - t.a[i]) + v * (t.c[i] - t.a[i]);
        query->closestPointOnPoly(t.polygon, flat.data(), p.data(), nullptr);
        std::printf("%.3f %.3f %.3f%c", p[0], p[1], p[2], n % 2 ? '\n' : ' ');
    }
}

void routes(const dtNavMesh& mesh, const std::vector<Pair>& pairs, Options& options) {
    const int rounds = std::max(1, int(options.take("rounds", 3)));
    const int crossings = options.take("crossings", 0) ? DT_STRAIGHTPATH_ALL_CROSSINGS : 0;
    const float snap = options.take("snap", 2), reach[3] = {snap, snap, snap};
    auto query = query_of(mesh, int(options.take("nodes", 65535)));
    options.finish();
    constexpr int LONGEST = 65536;
    const dtQueryFilter filter;
    std::vector<dtPolyRef> corridor(LONGEST);
    std::vector<Point> points(LONGEST);
    int count = 0;  // of points

    auto route = [&](const Pair& pair) -> const char* {
        dtPolyRef first = 0, last = 0;
        Point from, to;
        int polygons = count = 0;
        query->findNearestPoly(pair.from.data(), reach, &filter, &first, from.data());
        query->findNearestPoly(pair.to.data(), reach, &filter, &last, to.data());
        if (!first || !last) return "off_mesh";
        const dtStatus search = query->findPath(first, last, from.data(), to.data(), &filter, corridor.data(), &polygons, LONGEST);
        if (dtStatusDetail(search, DT_BUFFER_TOO_SMALL)) return "too_long";
        if (polygons == 0 || corridor[polygons - 1] != last)
            return dtStatusDetail(search, DT_OUT_OF_NODES) ? "out_of_nodes" : "unreachable";
        const dtStatus line = query->findStraightPath(from.data(), to.data(), corridor.data(), polygons, points[0].data(),
                                                      nullptr, nullptr, &count, LONGEST, crossings);
        return dtStatusDetail(line, DT_BUFFER_TOO_SMALL) ? "too_long" : "found";
    };

    std::vector<double> best(pairs.size(), INFINITY), found;
    for (int round = 1; round <= rounds; round++)
        for (size_t i = 0; i < pairs.size(); i++) {
            const double start = cpu_us();
            const char* status = route(pairs[i]);
            best[i] = std::min(best[i], cpu_us() - start);
            if (round < rounds) continue;
            if (!std::strcmp(status, "found")) found.push_back(best[i]);
            double length = 0;
            for (int k = 1; k < count; k++) length += distance(points[k - 1].data(), points[k].data());
            std::printf("{\"status\": \"%s\", \"length\": %.3f, \"us\": %.2f, \"points\": [", status, length, best[i]);
            for (int k = 0; k < count; k++) std::printf("%s[%.3f, %.3f, %.3f]", k ? ", " : "", points[k][0], points[k][1], points[k][2]);
            std::puts("]}");
        }
    std::sort(found.begin(), found.end());
    std::printf("{\"pairs\": %zu, \"found\": %zu", pairs.size(), found.size());
    if (!found.empty())
        std::printf(", \"mean_us\": %.2f, \"p99_us\": %.2f", std::accumulate(found.begin(), found.end(), 0.0) / found.size(),
                    found[found.size() * 99 / 100]);
    std::puts("}");
}

// ---- Crowds ----

// The deepest that any two agents on one floor are inside each other.
float overlap(std::vector<Point> at, float radius, float height) {
    std::sort(at.begin(), at.end());
    float worst = 0;
    for (size_t i = 0; i < at.size(); i++)
        for (size_t j = i + 1; j < at.size() && at[j][0] - at[i][0] < 2 * radius; j++)
            if (std::abs(at[j][1] - at[i][1]) < height)
                worst = std::max(worst, 2 * radius - std::hypot(at[j][0] - at[i][0], at[j][2] - at[i][2]));
    return worst;
}

void crowd(dtNavMesh& mesh, const std::vector<Pair>& pairs, Options& options) {
    const dtMeshHeader& baked = *static_cast<const dtNavMesh&>(mesh).getTile(0)->header;
    dtCrowdAgentParams agent{};
    agent.radius = baked.walkableRadius, agent.height = baked.walkableHeight;
    agent.maxSpeed = options.take("speed", 1.4f), agent.maxAcceleration = options.take("acceleration", 8);
    agent.collisionQueryRange = options.take("range", 12 * agent.radius);
    agent.pathOptimizationRange = 30 * agent.radius;
    agent.separationWeight = options.take("separation", 0);
    agent.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS |
                        DT_CROWD_OPTIMIZE_TOPO | (agent.separationWeight > 0 ? DT_CROWD_SEPARATION : 0);
    const float limit = options.take("limit", 300), arrive = options.take("arrive", 0.5f), dt = 1.0f / 30;
    const bool leave = options.take("leave", 0);
    options.finish();

    const int count = int(pairs.size());
    Owned<dtCrowd> crowd(dtAllocCrowd(), dtFreeCrowd);
    require(crowd->init(count, agent.radius, &mesh), "the crowd failed");
    dtObstacleAvoidanceParams high = *crowd->getObstacleAvoidanceParams(0);
    high.velBias = 0.5f, high.adaptiveDivs = 7, high.adaptiveRings = 3, high.adaptiveDepth = 3;
    crowd->setObstacleAvoidanceParams(0, &high);
    for (const Pair& pair : pairs) {
        dtPolyRef polygon = 0;
        Point goal;
        crowd->getNavMeshQuery()->findNearestPoly(pair.to.data(), crowd->getQueryExtents(), crowd->getFilter(0), &polygon, goal.data());
        const int id = crowd->addAgent(pair.from.data(), &agent);
        require(polygon && crowd->getAgent(id)->state == DT_CROWDAGENT_STATE_WALKING, "an agent or its goal is off the mesh");
        crowd->requestMoveTarget(id, polygon, goal.data());
    }

    std::vector<bool> there(count);
    std::vector<Point> at(count);
    std::vector<float> arrivals;
    double us = 0;
    float worst = 0;
    int steps = 0;
    do {
        const double start = cpu_us();
        crowd->update(dt, nullptr);
        us += cpu_us() - start, steps++;
        std::vector<Point> present;
        for (int i = 0; i < count; i++) {
            if (!crowd->getAgent(i)->active) continue;
            rcVcopy(at[i].data(), crowd->getAgent(i)->npos);
            present.push_back(at[i]);
            if (there[i] || distance(at[i].data(), pairs[i].to.data()) > arrive) continue;
            there[i] = true, arrivals.push_back(steps * dt);
            if (leave) crowd->removeAgent(i);
        }
        worst = std::max(worst, overlap(present, agent.radius, agent.height));
    } while (int(arrivals.size()) < count && steps * dt < limit);

    auto time_of = [&](size_t n) { return n <= arrivals.size() ? std::to_string(arrivals[n - 1]) : "null"; };
    std::printf("{\"agents\": %d, \"steps\": %d, \"step_ms\": %.4f, \"arrived\": %zu, \"half_arrived_s\": %s, "
                "\"all_arrived_s\": %s, \"worst_overlap\": %.3f, \"stragglers\": [",
                count, steps, us / 1e3 / steps, arrivals.size(), time_of((count + 1) / 2).c_str(), time_of(count).c_str(), worst);
    for (int i = 0, printed = 0; i < count; i++)
        if (!there[i]) std::printf("%s[%.1f, %.1f, %.1f]", printed++ ? ", " : "", at[i][0], at[i][1], at[i][2]);
    std::puts("]}");
}

}  // namespace

int main(int argc, char** argv) {
    std::vector<std::string> words;
    Options options;
    for (int i = 1; i < argc; i++) {
        const std::string word = argv[i];
        if (word.rfind("--", 0) != 0) {
            words.push_back(word);
            continue;
        }
        require(++i < argc, word + " needs a number");
        char* end;
        options.given[word] = std::strtof(argv[i], &end);
        require(end != argv[i] && !*end, word + " needs a number");
    }
    auto is = [&](const char* command, size_t operands) { return words.size() == operands + 1 && words[0] == command; };
    if (is("bake", 2)) bake(words[1], words[2], options);
    else if (is("edit", 2)) edit(words[1], words[2], options);
    else if (is("pairs", 2)) pairs(*read_nav(words[1]), std::atoi(words[2].c_str()), options);
    else if (is("routes", 2)) routes(*read_nav(words[1]), read_pairs(words[2]), options);
    else if (is("crowd", 2)) crowd(*read_nav(words[1]), read_pairs(words[2]), options);
    else if (is("polys", 1)) options.finish(), polys(*read_nav(words[1]));
    else require(false, "usage: detour_peer bake|pairs|routes|edit|crowd|polys ...; see the head of detour_peer.cpp");
}
