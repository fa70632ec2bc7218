// Builds the terrain that the manifest.json above this folder describes.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

public static class UnityImport
{
#pragma warning disable 0649 // JsonUtility fills these.
    [Serializable] class Layer { public string file, albedo, normal; public float repeat; }
    [Serializable] class Maps { public string holes; }
    [Serializable] class Tile { public string heightmap; public int[] size, map_size; public float[] origin; public Layer[] layers; public Maps maps; }
    [Serializable] class Level { public string file; public int shape; public float error; }
    [Serializable] class Model { public string name; public string[] shapes; public Level[] levels; }
    [Serializable] class Manifest { public float[] cell_size; public float height_min, height_max; public string instances, water; public Tile[] tiles; public Model[] models; }
#pragma warning restore 0649

    [MenuItem("Tools/Tarnfall/UnityImport")]
    static void Run()
    {
        string script = AssetDatabase.FindAssets("UnityImport t:MonoScript").Select(AssetDatabase.GUIDToAssetPath)
            .First(path => Path.GetFileNameWithoutExtension(path) == "UnityImport");
        string folder = Path.GetDirectoryName(Path.GetDirectoryName(script)).Replace('\\', '/') + "/";
        Manifest manifest = JsonUtility.FromJson<Manifest>(File.ReadAllText(folder + "manifest.json"));
        TerrainLayer[] layers = manifest.tiles[0].layers.Select(layer => MakeLayer(folder, layer)).ToArray();
        Dictionary<string, GameObject> prefabs = MakePrefabs(folder, manifest);
        foreach (Tile tile in manifest.tiles)
        {
            TerrainData data = new TerrainData();
            // Splat maps are kept only if the asset exists before they are set.
            AssetDatabase.CreateAsset(data, AssetDatabase.GenerateUniqueAssetPath(Path.ChangeExtension(folder + tile.heightmap, "asset")));
            int side = tile.size[0];
            data.heightmapResolution = side;
            data.size = new Vector3((side - 1) * manifest.cell_size[0], manifest.height_max - manifest.height_min, (side - 1) * manifest.cell_size[1]);
            data.SetHeights(0, 0, ReadHeights(folder + tile.heightmap, side));
            data.terrainLayers = layers;
            Paint(data, folder, tile);
            if (!string.IsNullOrEmpty(tile.maps.holes)) CutHoles(data, folder + tile.maps.holes);
            Vector3 corner = new Vector3(tile.origin[0], manifest.height_min, -tile.origin[1] - data.size.z);
            Plant(data, corner, folder + manifest.instances, prefabs);
            GameObject terrain = Terrain.CreateTerrainGameObject(data);
            terrain.name = Path.GetFileNameWithoutExtension(tile.heightmap);
            terrain.transform.position = corner;
            terrain.GetComponent<Terrain>().allowAutoConnect = true;
            Undo.RegisterCreatedObjectUndo(terrain, "Import terrain");
        }
        GameObject water = string.IsNullOrEmpty(manifest.water) ? null : Place(folder + manifest.water);
        if (water != null)
        {
            water.transform.rotation = Quaternion.Euler(0, 180, 0);
            Undo.RegisterCreatedObjectUndo(water, "Import terrain");
        }
        AssetDatabase.SaveAssets();
    }

    static GameObject Place(string path)
    {
        GameObject model = AssetDatabase.LoadAssetAtPath<GameObject>(path);
        if (model == null) Debug.LogWarning(path + " is left out: it needs a glTF importer, such as glTFast");
        return model == null ? null : UnityEngine.Object.Instantiate(model);
    }

    // By "SHAPE,NAME". A terrain turns a tree, and draws all its parts, only if it has a LODGroup.
    static Dictionary<string, GameObject> MakePrefabs(string folder, Manifest manifest)
    {
        Dictionary<string, GameObject> prefabs = new Dictionary<string, GameObject>();
        foreach (Model model in manifest.models)
            for (int shape = 0; shape < model.shapes.Length; shape++)
            {
                Level[] coarser = model.levels.Where(level => level.shape == shape).ToArray();
                GameObject[] forms = coarser.Select(level => level.file).Prepend(model.shapes[shape]).Select(file => Place(folder + file)).ToArray();
                if (forms[0] == null) continue;
                GameObject root = new GameObject(Path.GetFileNameWithoutExtension(model.shapes[shape]));
                foreach (GameObject form in forms) form.transform.SetParent(root.transform, false);
                float height = forms[0].GetComponentsInChildren<Renderer>().Max(part => part.bounds.size.y);
                LOD[] lods = new LOD[forms.Length];
                float share = 1;
                for (int rank = 0; rank < forms.Length; rank++)
                {
                    // The next takes over where its error is two pixels of a thousand. The shares must fall.
                    share = Mathf.Min(0.7f * share, rank < coarser.Length ? 0.002f * height / coarser[rank].error : 0.004f);
                    lods[rank] = new LOD(share, forms[rank].GetComponentsInChildren<Renderer>());
                }
                LODGroup group = root.AddComponent<LODGroup>();
                group.SetLODs(lods);
                group.RecalculateBounds();
                string path = AssetDatabase.GenerateUniqueAssetPath(Path.ChangeExtension(folder + model.shapes[shape], "prefab"));
                prefabs[shape + "," + model.name] = PrefabUtility.SaveAsPrefabAsset(root, path);
                UnityEngine.Object.DestroyImmediate(root);
            }
        return prefabs;
    }

    static TerrainLayer MakeLayer(string folder, Layer own)
    {
        TextureImporter importer = (TextureImporter)AssetImporter.GetAtPath(folder + own.normal);
        importer.textureType = TextureImporterType.NormalMap;
        importer.SaveAndReimport();
        TerrainLayer layer = new TerrainLayer();
        layer.diffuseTexture = AssetDatabase.LoadAssetAtPath<Texture2D>(folder + own.albedo);
        layer.normalMapTexture = AssetDatabase.LoadAssetAtPath<Texture2D>(folder + own.normal);
        layer.tileSize = new Vector2(own.repeat, own.repeat);
        AssetDatabase.CreateAsset(layer, AssetDatabase.GenerateUniqueAssetPath(Path.ChangeExtension(folder + own.albedo, "terrainlayer")));
        return layer;
    }

    // The file starts in the south, as Unity's rows do.
    static float[,] ReadHeights(string path, int side)
    {
        byte[] bytes = File.ReadAllBytes(path);
        float[,] heights = new float[side, side];
        for (int at = 0; at < side * side; at++)
            heights[at / side, at % side] = (bytes[2 * at] | bytes[2 * at + 1] << 8) / 65535f;
        return heights;
    }

    // From the file itself, which the importer would scale and compress. Row 0 is its bottom: the south.
    static float[,] ReadGrey(string path, int side)
    {
        Texture2D image = new Texture2D(2, 2, TextureFormat.RGBA32, false, true);
        image.LoadImage(File.ReadAllBytes(path));
        Color32[] pixels = image.GetPixels32();
        float[,] values = new float[side, side];
        for (int row = 0; row < side; row++)
            for (int column = 0; column < side; column++)
            {
                int x = Mathf.RoundToInt(column * (image.width - 1f) / (side - 1));
                int y = Mathf.RoundToInt(row * (image.height - 1f) / (side - 1));
                values[row, column] = pixels[y * image.width + x].r / 255f;
            }
        UnityEngine.Object.DestroyImmediate(image);
        return values;
    }

    static void Paint(TerrainData data, string folder, Tile tile)
    {
        data.alphamapResolution = Mathf.Clamp(Mathf.ClosestPowerOfTwo(tile.map_size[0]), 16, 4096);
        int side = data.alphamapResolution;
        float[,,] weights = new float[side, side, tile.layers.Length];
        for (int layer = 0; layer < tile.layers.Length; layer++)
        {
            float[,] own = ReadGrey(folder + tile.layers[layer].file, side);
            for (int at = 0; at < side * side; at++) weights[at / side, at % side, layer] = own[at / side, at % side];
        }
        data.SetAlphamaps(0, 0, weights);
    }

    static void CutHoles(TerrainData data, string path)
    {
        int side = data.holesResolution;
        float[,] holes = ReadGrey(path, side);
        bool[,] isGround = new bool[side, side];
        for (int at = 0; at < side * side; at++) isGround[at / side, at % side] = holes[at / side, at % side] < 0.5f;
        data.SetHoles(0, 0, isGround);
    }

    static void Plant(TerrainData data, Vector3 corner, string list, Dictionary<string, GameObject> prefabs)
    {
        const int Numbers = 12; // x, y, z, rotation, scale, shape, three of tint, sunk, and a lean that trees cannot have
        List<string> names = prefabs.Keys.ToList();
        List<TreeInstance> trees = new List<TreeInstance>();
        foreach (string line in File.ReadLines(list).Skip(1))
        {
            // The name may hold commas, so the numbers are counted from the end.
            string[] fields = line.Split(',');
            if (fields.Length <= Numbers) continue;
            string name = string.Join(",", fields, 0, fields.Length - Numbers);
            if (name.StartsWith("\"")) name = name.Substring(1, name.Length - 2).Replace("\"\"", "\"");
            float[] values = fields.Skip(fields.Length - Numbers).Select(field => float.Parse(field, CultureInfo.InvariantCulture)).ToArray();
            int index = names.IndexOf((int)values[5] + "," + name);
            if (index < 0 && name.StartsWith("./")) index = names.IndexOf((int)values[5] + "," + name.Substring(2));
            if (index < 0) continue;
            Color tint = new Color(values[6], values[7], values[8]).gamma;
            Vector3 at = new Vector3(values[0], values[1] - values[9], -values[2]) - corner;
            at = new Vector3(at.x / data.size.x, at.y / data.size.y, at.z / data.size.z);
            if (at.x < 0 || at.x >= 1 || at.z < 0 || at.z >= 1) continue;
            // Importers mirror X and the terrain mirrors Z, which leaves a model half a turn round.
            float rotation = (values[3] + 180) * Mathf.Deg2Rad;
            trees.Add(new TreeInstance { prototypeIndex = index, position = at, rotation = rotation, widthScale = values[4], heightScale = values[4], color = tint, lightmapColor = Color.white });
        }
        data.treePrototypes = names.Select(name => new TreePrototype { prefab = prefabs[name] }).ToArray();
        data.SetTreeInstances(trees.ToArray(), false);
    }
}
